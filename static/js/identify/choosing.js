// Every way of handing over a photo: choose, take, drop, paste, or pick a sample plate.

export function onPhotosChosen(form, send) {
  const offer = (files) => files.length && form.isConnected && send([...files]);

  form.addEventListener("change", ({ target }) => {
    if (target.type !== "file") return;
    offer(target.files);
    target.value = "";
  });

  addEventListener("paste", (event) => offer(event.clipboardData.files));
  addEventListener("dragover", (event) => {
    event.preventDefault();
    form.classList.add("dragging");
  });
  addEventListener("dragleave", () => form.classList.remove("dragging"));
  addEventListener("drop", (event) => {
    event.preventDefault();
    form.classList.remove("dragging");
    offer(event.dataTransfer.files);
  });

  for (const sample of document.querySelectorAll("[data-sample]")) {
    sample.addEventListener("click", async () => offer([await photoOf(sample.querySelector("img"))]));
  }
}

// A plate is cut tight and has no background, so it is set on paper first.
async function photoOf(plate) {
  await plate.decode();
  const { naturalWidth: width, naturalHeight: height } = plate;
  const sheet = new OffscreenCanvas(900, 675);
  const pen = Object.assign(sheet.getContext("2d"), { fillStyle: "#e4dcc6" });
  const scale = Math.min((0.7 * sheet.width) / width, (0.75 * sheet.height) / height);
  pen.fillRect(0, 0, sheet.width, sheet.height);
  pen.drawImage(plate, (sheet.width - scale * width) / 2, (sheet.height - scale * height) / 2, scale * width, scale * height);
  return new File([await sheet.convertToBlob({ type: "image/jpeg", quality: 0.92 })], "sample.jpg");
}
