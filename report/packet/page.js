// Keeps the reader's work, says at once whether a quote will be confirmed, and saves the sheet.
// The import confirms every quote again, so nothing here is trusted.
const packet = JSON.parse(document.getElementById("packet").textContent);
const reader = document.getElementById("reader");
const kind = document.getElementById("kind");
const collapse = (text) => text.replace(/\s+/g, " ").trim();
const collapsedTexts = [];
const collapsedText = (index) => (collapsedTexts[index] ??= collapse(packet.texts[index]));
const sectionOf = (item) => document.getElementById(item.name);

function entryOf(item) {
  const section = sectionOf(item);
  return {
    item: item.name,
    reading: section.querySelector("input:checked")?.value ?? "",
    quote: collapse(section.querySelector(".quote").value),
    note: section.querySelector(".note").value,
  };
}

function faultOf(item) {
  const { reading, quote } = entryOf(item);
  const length = [...quote].length;
  if (length > packet.limit) return `The quote has ${length} characters; ${packet.limit} are allowed.`;
  if (quote && !item.pages.some((page) => page.texts.some((index) => collapsedText(index).includes(quote))))
    return "The quote is on none of the saved pages.";
  const choice = item.choices.find(({ name }) => name === reading);
  if (!choice) return "Choose a reading.";
  return choice.needs_quote && !quote ? "This reading needs a quote." : null;
}

function show(item) {
  const fault = faultOf(item);
  sectionOf(item).classList.toggle("done", !fault);
  sectionOf(item).querySelector(".state").textContent = fault ?? "Done.";
  const done = document.querySelectorAll(".done").length;
  document.getElementById("progress").textContent = `${done} of ${packet.items.length} done`;
}

// A private window may refuse storage; the page then works until it is closed.
function remember() {
  const work = { reader: reader.value, kind: kind.value, entries: packet.items.map(entryOf) };
  try {
    localStorage.setItem(packet.key, JSON.stringify(work));
  } catch {}
}

function recall() {
  try {
    return JSON.parse(localStorage.getItem(packet.key)) ?? {};
  } catch {
    return {};
  }
}

function setUp(item, entry = {}) {
  const section = sectionOf(item);
  const quote = section.querySelector(".quote");
  quote.value = entry.quote ?? "";
  section.querySelector(".note").value = entry.note ?? "";
  for (const radio of section.querySelectorAll("[type=radio]")) radio.checked = radio.value === entry.reading;
  section.addEventListener("input", () => show(item));
  section.querySelectorAll(".take").forEach((button, index) =>
    button.addEventListener("click", () => {
      quote.value = item.passages[index].text;
      quote.dispatchEvent(new Event("input", { bubbles: true }));
    }),
  );
  for (const details of section.querySelectorAll("details"))
    details.addEventListener("toggle", () => {
      const texts = [...new Set(item.pages[details.dataset.page].texts)].map((index) => packet.texts[index]);
      details.querySelector("pre").textContent = details.open ? texts.join("\n\n[The other fetch]\n\n") : "";
    });
  show(item);
}

function save() {
  // As in the blank sheet, an apostrophe keeps a cell from being run as a formula.
  const cell = (text) => `"${text.replace(/^(?=\s*[=+\-@＝＋－＠])/, "'").replaceAll('"', '""')}"`;
  const entries = packet.items.map((item) => ({ ...entryOf(item), reader: reader.value, reader_kind: kind.value }));
  const rows = [packet.columns, ...entries.map((entry) => packet.columns.map((column) => entry[column]))];
  const csv = rows.map((row) => row.map(cell).join(",") + "\r\n").join("");
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob(["\ufeff", csv], { type: "text/csv" }));
  link.download = "readings.csv";
  link.click();
}

const work = recall();
reader.value = work.reader ?? "";
kind.value = work.kind ?? "person";
packet.items.forEach((item, index) => setUp(item, work.entries?.[index]));
document.addEventListener("input", remember);
document.getElementById("save").addEventListener("click", save);
document.getElementById("next").addEventListener("click", () => document.querySelector(".item:not(.done)")?.scrollIntoView());
