"""The kinds of file, known by their first bytes, since instruments often give plain text an .xls name."""

import gzip
import io
import re
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import PurePosixPath
from typing import IO

from gmm_studio.data.arrays import read_npy, read_parquet
from gmm_studio.data.cytometry import read_fcs
from gmm_studio.data.delimited import read_delimited
from gmm_studio.data.grid import MOST_FILE_BYTES, Grid, check_bytes
from gmm_studio.data.programs import CATALOGUE_START, read_arff, read_catalogue, read_package
from gmm_studio.data.table import ReadOptions
from gmm_studio.data.workbooks import HTML_START, XML_START, members_of, read_html, read_workbook, read_xml
from gmm_studio.messages import Message, Progress, UserError, mark
from gmm_studio.work import Work

GZIP = b"\x1f\x8b"
ZIP = b"PK\x03\x04"
CHUNK_BYTES = 1 << 23


@dataclass(frozen=True)
class Format:
    """How its files begin, as a pattern, and how they are read."""

    start: bytes
    read: Callable[[bytes, ReadOptions, int | None], Work[Grid]]
    extensions: tuple[str, ...]


FORMATS = [
    Format(ZIP, read_workbook, (".xlsx", ".xlsm", ".xlsb", ".ods")),
    Format(b"\xd0\xcf\x11\xe0", read_workbook, (".xls",)),
    Format(b"PAR1\x15", read_parquet, (".parquet",)),
    Format(b"\x93NUMPY", read_npy, (".npy",)),
    Format(rb"\$FL[23]", partial(read_package, "read_sav"), (".sav", ".zsav")),
    Format(rb"<stata_dta>|[\x66-\x73][\x01\x02]\x01", partial(read_package, "read_dta"), (".dta",)),
    Format(rb"\x00{12}\xc2\xea\x81\x60", partial(read_package, "read_sas7bdat"), (".sas7bdat",)),
    Format(rb"HEADER RECORD\*{7}LIB", partial(read_package, "read_xport"), (".xpt",)),
    Format(rb"FCS\d\.\d    ", read_fcs, (".fcs",)),
    Format(rb"(?i)(\xef\xbb\xbf)?(\s*+%.*+)*+\s*@relation\s", read_arff, (".arff",)),
    Format(XML_START, read_xml, (".xml",)),
    Format(HTML_START, read_html, (".html", ".htm")),
    Format(CATALOGUE_START, read_catalogue, (".tbl",)),
    Format(b"", read_delimited, (".csv", ".tsv", ".txt", ".dat", ".tab", ".prn", ".cat", ".tbl", ".xls")),
]
_OWN_EXTENSIONS = list(dict.fromkeys(extension for kind in FORMATS for extension in kind.extensions))
EXTENSIONS = [*_OWN_EXTENSIONS, ".gz", ".zip"]
PRISM = mark("{name} is a GraphPad Prism file. In Prism, open the data table and use File → Export to save it as CSV.")
REFUSED = {
    rb"PCFFGRA|[\x00-\xff]{0,400}?<GraphPadPrismFile": PRISM,
    rb"RD[ABX][23]\n|X\n\x00\x00\x00[\x02\x03]": mark("{name} holds R data. In R, save the table with write.csv."),
    rb"\x89HDF|CDF[\x01\x02]": mark("{name} is an HDF5 or NetCDF file. Export the table that you want from it as CSV."),
    rb"MATLAB \d": mark("{name} is a MATLAB file. In MATLAB, save the table with writetable or writematrix."),
    rb"SQLite format 3": mark("{name} is a database. Export the table that you want from it as CSV."),
    rb"ARROW1\x00|FEA1\x00": mark("{name} is an Arrow or Feather file. Save the table as Parquet."),
    rb"\x80[\x02-\x05]": mark("{name} is a Python pickle, which is not safe to load. Save the table as CSV."),
    rb"%PDF-": mark("{name} is a PDF. Copy its table into a spreadsheet, and open that."),
    rb"BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd|[\x00-\xff]{257}ustar[\x00 ]": mark(
        "{name} is packed in a way that GMM Studio does not read. Unpack it first; if it is R data, save it as CSV."
    ),
}


def read_grid(name: str, content: bytes, options: ReadOptions, most_rows: int | None) -> Work[Grid]:
    inner, content = yield from _unpacked(name, content)
    for start, reason in REFUSED.items():
        if re.match(start, content):
            raise UserError(reason, name=name)
    kind = next(kind for kind in FORMATS if re.match(kind.start, content))
    if kind is FORMATS[-1] and PurePosixPath(inner).suffix.lower() in set(_OWN_EXTENSIONS) - set(kind.extensions):
        raise UserError("{name} is damaged: it does not begin as a file of its kind does.", name=name)
    return (yield from kind.read(content, options, most_rows))


def _unpacked(name: str, content: bytes) -> Work[tuple[str, bytes]]:
    """The name and the bytes of what a gzip or a zip holds. Any other file is itself."""
    try:
        if content.startswith(GZIP):
            if (declared := int.from_bytes(content[-4:], "little")) <= 1032 * len(content):  # deflate's best ratio
                check_bytes(declared, MOST_FILE_BYTES)
            with gzip.open(io.BytesIO(content)) as stream:
                return name.removesuffix(".gz"), (yield from _all_of(name, stream))  # type: ignore[arg-type]
        if content.startswith(ZIP):
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                if member := _only_table(name, archive):
                    check_bytes(member.file_size, MOST_FILE_BYTES)
                    with archive.open(member) as file:
                        return member.filename, (yield from _all_of(name, file))
    except (zipfile.BadZipFile, zlib.error, OSError, EOFError, NotImplementedError) as error:
        raise UserError("{name} is damaged, and cannot be unpacked: {cause}.", name=name, cause=error) from None
    return name, content


def _all_of(name: str, stream: IO[bytes]) -> Work[bytes]:
    whole = io.BytesIO()
    while whole.write(stream.read(CHUNK_BYTES)):
        if whole.tell() > MOST_FILE_BYTES:
            raise UserError("Unpacked, the file is over the limit of {most:,} MB.", most=MOST_FILE_BYTES // 10**6)
        yield Progress(Message("Unpacking the file"))
    if not whole.tell():
        raise UserError("{name} is empty.", name=name)
    return whole.getvalue()


def _only_table(name: str, archive: zipfile.ZipFile) -> zipfile.ZipInfo | None:
    """None for a workbook, which is a zip too. A read-me beside the table does not count."""
    names = members_of(archive)
    if names.keys() & {"content.xml", "mimetype"} or any(name.startswith("xl/") for name in names):
        return None
    if "document.json" in names and any(name.startswith("data/") for name in names):
        raise UserError(PRISM, name=name)
    files = [
        member
        for member in archive.infolist()
        if not member.is_dir() and not re.search(r"(^|/)(\.|__MACOSX)", member.filename)
    ]
    tables = [
        file
        for file in files
        if PurePosixPath(file.filename).suffix.lower() in _OWN_EXTENSIONS
        and not re.search(r"(?i)read.?me|licen[cs]e", file.filename)
    ]
    tables = files if len(files) == 1 else tables
    if len(tables) != 1:
        listed = ", ".join(member.filename for member in (tables or files)[:5])
        raise UserError(
            "{name} must hold just one table, but holds: {names}. Unpack it first.", name=name, names=listed
        )
    if tables[0].flag_bits & 1:
        raise UserError("{name} is protected by a password. Unpack it first.", name=name)
    return tables[0]
