"""Simulated tables whose groups are known, of many kinds, sizes and separations."""

import numpy as np

SIZES = 200, 500, 1000, 2500


def centres(k, d, apart, rng):
    """Each lies `apart` from one of the others, and no nearer to any."""
    found = [np.zeros(d)]
    while len(found) < k:
        direction = rng.standard_normal(d)
        place = found[rng.integers(len(found))] + direction / np.linalg.norm(direction) * apart
        if min(np.linalg.norm(place - other) for other in found) >= apart * 0.999:
            found.append(place)
    return found


def tilt(d, rng):
    return np.linalg.qr(rng.standard_normal((d, d)))[0] * rng.uniform(0.6, 1.25, d)


def shares(k, rows, rng):
    return rng.multinomial(rows, rng.dirichlet(np.full(k, 8.0)))


def components(k, d, rows, apart, rng, tails=None):
    groups = []
    for centre, size in zip(centres(k, d, apart, rng), shares(k, rows, rng)):
        noise = tilt(d, rng) @ rng.standard_normal((d, size))
        if tails:
            noise /= np.sqrt(rng.chisquare(tails, size) / tails)
        groups.append(centre[:, None] + noise)
    return groups


def skewed_noise(shape, rng):
    if rng.random() < 0.5:
        order = rng.uniform(1.5, 5)
        return rng.gamma(order, 1, shape) / np.sqrt(order)
    noise = rng.lognormal(0, rng.uniform(0.35, 0.7), shape)
    return noise / noise.std()


def one_normal(rows, d, rng):
    return components(1, d, rows, 0, rng)


def one_heavy(rows, d, rng):
    return components(1, d, rows, 0, rng, rng.uniform(2.5, 6))


def one_skewed(rows, d, rng):
    mixing = np.eye(d) + rng.uniform(0, 0.4) * (1 - np.eye(d))
    return [mixing @ skewed_noise((d, rows), rng) * rng.choice([1, 1, -1]) + rng.choice([0, 0, 20])]


def one_flat(rows, d, rng):
    d = min(d, 3)
    return [(tilt(d, rng) if rng.random() < 0.4 else np.eye(d)) @ rng.random((d, rows))]


def normal(rows, d, rng):
    return components(rng.integers(2, 7 if rows > 400 else 4), d, rows, rng.uniform(4, 7), rng)


def normal_overlap(rows, d, rng):
    return components(2, min(d, 2), 2 * max(rows, 500), rng.uniform(2.4, 3.2), rng)


def overlap_and_apart(rows, d, rng):
    pair = components(2, d, max(rows, 500), rng.uniform(2.8, 3.6), rng)
    return [*pair, components(1, d, rows // 3, 0, rng)[0] + 12 / np.sqrt(d)]


def heavy(rows, d, rng):
    return components(rng.integers(2, 5), d, rows, rng.uniform(6, 9), rng, rng.uniform(2.5, 6))


def lognormal(rows, d, rng):
    spread = rng.uniform(0.3, 0.7)
    return [np.exp(spread * group) for group in components(rng.integers(2, 4), d, rows, rng.uniform(4, 6), rng)]


def shifted_skews(rows, d, rng):
    k = rng.integers(2, 4)
    places = centres(k, d, rng.uniform(6, 8), rng)
    return [place[:, None] + skewed_noise((d, size), rng) for place, size in zip(places, shares(k, rows, rng))]


def facing_skews(rows, d, rng):
    left, right = (skewed_noise((min(d, 2), size), rng) for size in shares(2, rows, rng))
    return [left, rng.uniform(9, 12) - right]


def background(rows, d, rng):
    groups = components(rng.integers(1, 5), d, rows, rng.uniform(5, 8), rng)
    values = np.hstack(groups)
    debris = rng.uniform(values.min(1) - 6, values.max(1) + 6, (int(rows * rng.uniform(0.04, 0.2)), d)).T
    return groups, debris


def markers(rows, d, rng):
    groups = components(2, d, rows, 0.0001, rng)
    return [groups[0] * 40 + 15, np.exp(groups[1] * 0.7 + rng.uniform(6.5, 8))]


def boxes(rows, d, rng):
    k = rng.integers(2, 4)
    d = min(d, 2)
    return [
        place[:, None] + rng.random((d, size)) for place, size in zip(centres(k, d, 1.8, rng), shares(k, rows, rng))
    ]


def moons(rows, d, rng):
    first, second = (rng.uniform(0, np.pi, size) for size in shares(2, max(rows, 300), rng))
    arcs = np.stack([np.cos(first), np.sin(first)]), np.stack([1 - np.cos(second), 0.4 - np.sin(second)])
    blur = rng.uniform(0.05, 0.11)
    return [arc + rng.normal(0, blur, arc.shape) for arc in arcs]


def one_curve(rows, d, rng):
    x = rng.random(min(rows, 600))
    bends = x / (rng.uniform(0.1, 0.3) + x), np.tanh(rng.uniform(5, 10) * (x - 0.5)) / 2, np.square(2 * x - 1), x**3
    return [np.stack([x, bends[rng.integers(len(bends))] + rng.normal(0, rng.uniform(0.02, 0.07), len(x))])]


def one_fan(rows, d, rng):
    x = rng.random(min(rows, 600)) ** rng.uniform(0.5, 1)
    return [np.stack([x, x * (rng.random(len(x)) if rng.random() < 0.5 else rng.normal(1, 0.5, len(x)))])]


def one_count(rows, d, rng):
    return [rng.poisson(rng.gamma(rng.uniform(2, 20), rng.uniform(0.3, 2), (1, rows)))]


def many(rows, d, rng):
    return components(rng.integers(8, 16), max(d, 2), max(rows, 500), rng.uniform(6, 10), rng)


def rare(rows, d, rng):
    common, few = components(1, d, max(rows, 400), 0, rng)[0], components(1, d, max(rows, 400) // 25, 0, rng)[0]
    return [common, few + rng.uniform(6, 9) / np.sqrt(d)]


KINDS = [
    one_normal,
    one_heavy,
    one_skewed,
    one_flat,
    normal,
    normal_overlap,
    overlap_and_apart,
    heavy,
    lognormal,
    shifted_skews,
    facing_skews,
    background,
    markers,
    boxes,
    moons,
    one_curve,
    one_fan,
    one_count,
    many,
    rare,
]


def table(kind, seed):
    """Values (D, N), each row's group (N) with the background last, and the number of groups."""
    rng = np.random.default_rng([seed, KINDS.index(kind)])
    made = kind(SIZES[seed % len(SIZES)], rng.choice([1, 1, 2, 2, 3, 5]), rng)
    groups, *debris = made if isinstance(made, tuple) else (made,)
    parts = [*groups, *debris]
    truth = np.repeat(np.arange(len(parts)), [part.shape[1] for part in parts])
    return np.hstack(parts).round(4), truth, len(groups)
