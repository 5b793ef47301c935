// Adding files: each goes to the API by itself, so that each has its own progress and result.
import { say } from "./common.js";

const AT_ONCE = 2;
const MEGABYTE = 1024 * 1024;

export class Uploads {
  #waiting = [];
  #running = 0;
  #count = { total: 0, done: 0, failed: 0 };

  // `changed` is called after each file.
  constructor(component, changed) {
    this.changed = changed;
    [this.drop, this.panel, this.input] = [".drop", ".uploads", '[type="file"]'].map((name) => component.find(name));
    component.act({
      browse: () => this.input.click(),
      upload: () => {
        this.add([...this.input.files]);
        this.input.value = "";
      },
      dismiss_uploads: () => this.clear(),
    });
    const zone = component.find(".lists");
    zone.addEventListener("dragover", (event) => {
      if (!this.drop.offsetParent || !event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      this.drop.classList.add("over");
    });
    zone.addEventListener("dragleave", () => this.drop.classList.remove("over"));
    zone.addEventListener("drop", async (event) => {
      if (!this.drop.classList.contains("over")) return;
      event.preventDefault();
      this.drop.classList.remove("over");
      this.add(await this.dropped([...event.dataTransfer.items].map((item) => item.webkitGetAsEntry())));
    });
    addEventListener("beforeunload", (event) => this.#running && event.preventDefault());
  }

  // The files dropped, and in a dropped folder those of the kinds that can be read.
  async dropped(entries, nested = false) {
    const files = [];
    for (const entry of entries.filter(Boolean)) {
      if (entry.isDirectory) {
        const reader = entry.createReader();
        for (let some; (some = await new Promise((resolve) => reader.readEntries(resolve))).length; ) {
          files.push(...(await this.dropped(some, true)));
        }
      } else if (!nested || this.input.accept.split(",").some((end) => entry.name.toLowerCase().endsWith(end))) {
        files.push(await new Promise((resolve) => entry.file(resolve)));
      }
    }
    return files;
  }

  clear() {
    this.#count = { total: 0, done: 0, failed: 0 };
    this.panel.querySelector("ul").replaceChildren();
    this.panel.hidden = true;
  }

  add(files) {
    if (!this.#running) this.clear();
    const collection = this.drop.querySelector("[list]").value.trim();
    for (const file of files) {
      const row = this.panel.querySelector("template").content.firstElementChild.cloneNode(true);
      row.querySelector("a").textContent = file.name;
      row.querySelector(".badge").textContent = say("upload_waiting");
      this.panel.querySelector("ul").append(row);
      this.#waiting.push({ file, row, collection });
    }
    this.#count.total += files.length;
    this.panel.hidden = !this.#count.total;
    while (this.#running < AT_ONCE && this.#waiting.length) this.work();
  }

  async work() {
    this.#running++;
    for (let job; (job = this.#waiting.shift()); ) {
      this.summarise();
      const outcome = await this.send(job);
      const badge = job.row.querySelector(".badge");
      badge.textContent = say(`upload_${outcome.error ? "failed" : outcome.change}`);
      badge.classList.add(outcome.error ? "bad" : "good");
      job.row.querySelector("p").textContent = outcome.error ?? "";
      if (outcome.key) job.row.querySelector("a").href = `#document?key=${outcome.key}`;
      this.#count.done++;
      this.#count.failed += Boolean(outcome.error);
      this.changed();
    }
    this.#running--;
    this.summarise();
  }

  summarise() {
    const { total, done, failed } = this.#count;
    const progress = Object.assign(this.panel.querySelector("progress"), { max: total, value: done });
    progress.hidden = done === total;
    this.panel.querySelector("button").hidden = done < total;
    const name = done < total ? "uploading" : failed ? "uploaded_with_failures" : "uploaded";
    this.panel.querySelector("strong").textContent = say(name, { total, done, failed });
  }

  // Resolves to the file's outcome. Only XMLHttpRequest tells how much has been sent.
  send({ file, row, collection }) {
    const { megabytes } = this.input.dataset;
    if (file.size > megabytes * MEGABYTE) return { error: say("too_large", { megabytes }) };
    const [request, form, badge] = [new XMLHttpRequest(), new FormData(), row.querySelector(".badge")];
    form.append("file", file);
    if (collection) form.append("collection", collection);
    request.upload.onprogress = ({ loaded, total }) => {
      badge.textContent = say("upload_sending", { percent: Math.floor((100 * loaded) / total) });
    };
    request.upload.onload = () => (badge.textContent = say("upload_reading"));
    request.open("POST", "/api/documents");
    request.responseType = "json";
    request.send(form);
    return new Promise((resolve) => {
      request.onloadend = ({ target: { response } }) => {
        resolve(response?.change ? response : { error: response?.detail ?? say("unreachable") });
      };
    });
  }
}
