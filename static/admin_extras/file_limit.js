// The server refuses a whole upload that has too many files, so say so before sending it.
document.addEventListener("change", ({ target }) => {
  const most = Number(target.dataset.mostFiles);
  if (!most) return;
  target.setCustomValidity(target.files.length > most ? `Choose at most ${most} at a time.` : "");
  target.reportValidity();
});
