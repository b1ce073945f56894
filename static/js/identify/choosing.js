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
    sample.addEventListener("click", async () => {
      const plate = await (await fetch(sample.dataset.sample)).blob();
      offer([new File([plate], "sample.webp", { type: plate.type })]);
    });
  }
}
