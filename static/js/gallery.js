// Shows the chosen thumbnail in the species page's large frame.

const figures = document.querySelectorAll(".gallery figure");
const thumbnails = document.querySelectorAll(".thumbnails button");

thumbnails.forEach((thumbnail, chosen) => {
  thumbnail.onclick = () => {
    figures.forEach((figure, at) => figure.classList.toggle("shown", at === chosen));
    thumbnails.forEach((other) => (other.ariaPressed = String(other === thumbnail)));
  };
});
