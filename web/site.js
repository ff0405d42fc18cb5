// Small comforts. Every page works without them.

// Commands name this registry's own address.
for (const address of document.querySelectorAll("pre var")) address.replaceWith(location.origin);

// Empty fields stay out of the address.
for (const form of document.querySelectorAll("form")) {
  if (form.method !== "get") continue;
  form.addEventListener("formdata", ({ formData }) => {
    for (const name of new Set(formData.keys())) {
      if (formData.getAll(name).every((value) => value === "")) formData.delete(name);
    }
  });
}

// The compare tray counts the ticked devices and allows four.
const compare = document.querySelector("#compare");
if (compare) {
  const boxes = [...compare.querySelectorAll("input")];
  const count = () => {
    const ticked = boxes.filter((box) => box.checked).length;
    for (const box of boxes) box.disabled = !box.checked && ticked >= 4;
    compare.querySelector("output")?.replaceChildren(ticked ? `${ticked} of 4 chosen` : "Tick up to four devices");
  };
  compare.addEventListener("change", count);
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

// A long table's filter box hides the rows that lack its text.
for (const sieve of document.querySelectorAll("[data-sieve]")) {
  const box = sieve.querySelector("input");
  if (!box) continue;
  box.hidden = false;
  box.addEventListener("input", () => {
    const wanted = box.value.trim().toLowerCase();
    for (const row of sieve.querySelectorAll("tbody tr, li")) {
      row.toggleAttribute("hidden", !row.textContent?.toLowerCase().includes(wanted));
    }
  });
}
