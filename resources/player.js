const pictures = [...document.querySelectorAll("#frames img")];
const slider = document.querySelector("#controls input"), button = document.querySelector("#controls button");
let timer = null;
const show = () => pictures.forEach((picture, place) => picture.classList.toggle("shown", place === +slider.value));
const pause = () => { clearInterval(timer); timer = null; button.textContent = button.dataset.play; };
slider.oninput = () => { pause(); show(); };
button.onclick = () => {
  if (timer) return pause();
  if (slider.value === slider.max) slider.value = 0;
  show();
  button.textContent = button.dataset.pause;
  timer = setInterval(() => { slider.stepUp(); show(); if (slider.value === slider.max) pause(); }, 350);
};
show();
