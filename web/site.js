// Small comforts. Every page works without them.

// A form marked data-instant applies a choice as soon as it is made.
for (const form of document.querySelectorAll("form")) {
  if (!("instant" in form.dataset)) continue;
  form.addEventListener("change", ({ target }) => {
    const isChoice = target instanceof HTMLSelectElement || (target instanceof HTMLInputElement && target.type === "checkbox");
    if (isChoice) form.requestSubmit();
  });
}

// Empty fields stay out of the address.
for (const form of document.querySelectorAll("form")) {
  if (form.method !== "get") continue;
  form.addEventListener("formdata", ({ formData }) => {
    for (const name of new Set(formData.keys())) {
      if (formData.getAll(name).every((value) => value === "")) formData.delete(name);
    }
  });
}

// The compare bar counts the ticked devices and allows four.
const compare = document.querySelector("#compare");
if (compare instanceof HTMLFormElement) {
  const boxes = [...compare.elements].filter((element) => element instanceof HTMLInputElement);
  const count = () => {
    const ticked = boxes.filter((box) => box.checked).length;
    for (const box of boxes) box.disabled = !box.checked && ticked >= 4;
    compare.querySelector("output")?.replaceChildren(`${ticked} of up to 4 chosen`);
  };
  for (const box of boxes) box.addEventListener("change", count);
  addEventListener("pageshow", count);
}

// A file dropped anywhere on the submit page goes into its file field.
const file = document.querySelector("#file");
if (file instanceof HTMLInputElement) {
  /** @param {boolean} over */
  const mark = (over) => file.closest(".drop")?.classList.toggle("over", over);
  addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    mark(true);
  });
  addEventListener("dragleave", () => mark(false));
  addEventListener("drop", (event) => {
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    mark(false);
    file.files = event.dataTransfer.files;
  });
}

// The property filter hides the rows that lack its text.
const filter = document.querySelector("#property-filter");
if (filter instanceof HTMLInputElement) {
  filter.hidden = false;
  filter.addEventListener("input", () => {
    const wanted = filter.value.toLowerCase();
    for (const row of document.querySelectorAll("#properties tbody tr, #properties li")) {
      row.toggleAttribute("hidden", !row.textContent?.toLowerCase().includes(wanted));
    }
  });
}
