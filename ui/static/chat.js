// The conversation: asking, reopening, the document chip and what can be done with an answer.
import {
  address,
  build,
  Component,
  copy,
  debounced,
  fromTemplate,
  notify,
  phone,
  route,
  say,
  targetOf,
} from "./common.js";
import { Evidence } from "./evidence.js";
import { takeDraft } from "./session.js";

class Chat extends Component {
  /** @type {string} */
  conversation = null;
  /** @type {Promise<void>} */
  #opening = null; // replaced whenever another conversation is opened, so that a late reply stays out of it

  async start() {
    const frame = await this.call("chat_frame");
    if (!frame) return;
    this.element.innerHTML = frame.html;
    this.streams = frame.streams;
    this.thread = this.find(".thread");
    this.box = this.element.querySelector("textarea");
    this.box.value = takeDraft();
    this.evidence = new Evidence(this, (place, target) => this.open(place, target));
    const search = (/** @type {string} */ event) =>
      debounced(async ({ value, ...fields }) => {
        this.fill((await this.latest("search", event, { ...fields, search: value }))?.parts ?? {});
      });
    this.act({
      send: () => this.ask(this.box.value),
      say: (_, button) => this.ask(button.textContent),
      new: () => {
        this.go({});
        this.reopen({});
      },
      back: () => history.back(),
      pin: (fields) => this.refocus("pin", fields),
      clear: () => this.refocus("clear_focus"),
      narrow_form: () => this.pop("narrow_form", { conversation: this.conversation }),
      apply_filter: (fields) => this.refocus("narrow", fields),
      choose: () => this.pop("choose_document"),
      search_documents: search("choose_document"),
      conversations: () => this.pop("conversations", { conversation: this.conversation }),
      search_conversations: search("conversations"),
      rename_form: (fields) => this.pop("rename_conversation_form", fields),
      rename: (fields, form) => this.rename(fields, form),
      delete: (fields, button) => this.delete(fields, button),
      vote: (fields, button) => this.vote(fields, button),
      copy,
      candidates: (_, button) => {
        const list = button.closest(".answer").querySelector(".candidates");
        list.hidden = !list.hidden;
        button.ariaExpanded = String(!list.hidden);
        list.scrollIntoView({ block: "nearest" });
      },
    });
    this.box.addEventListener("keydown", (event) => {
      // 229 is the Enter that ends an input method's composition in Safari.
      if (event.key !== "Enter" || event.shiftKey || event.isComposing || event.keyCode === 229) return;
      event.preventDefault();
      this.ask(this.box.value);
    });
    addEventListener("keydown", (event) => {
      if (event.key !== "/" || targetOf(event).matches("input, textarea, select") || !this.box.offsetParent) return;
      event.preventDefault();
      this.box.focus();
    });
    addEventListener("hashchange", () => this.follow());
    this.follow();
  }

  /** @param {Fields} fields */
  go(fields) {
    history.pushState(null, "", address({ view: "chat", ...fields }));
    this.find(".chat").classList.toggle("reading-evidence", Boolean(fields.evidence));
  }

  /** @param {string} conversation */
  remember(conversation) {
    this.conversation = conversation;
    if (route().view === "chat") history.replaceState(null, "", address({ view: "chat", conversation }));
    dispatchEvent(new CustomEvent("doc2dial:conversation", { detail: conversation }));
  }

  /** Shows what the address names. A conversation that is under way is left as it is. */
  follow() {
    const { view, conversation = null, key, draft, evidence } = route();
    if (view !== "chat") return;
    this.find(".chat").classList.toggle("reading-evidence", Boolean(evidence));
    const underWay = conversation === this.conversation && this.find(".turn") && !key && !draft;
    if (underWay) this.evidence.reveal();
    else this.reopen({ conversation, key, draft });
  }

  /** @param {Fields} fields the `conversation` or none for a new one, a `key` to pin and a `draft` to type */
  reopen({ conversation = null, key, draft }) {
    this.conversation = conversation;
    this.find(".waiting")?.remove();
    const opening = this.call("reopen", { conversation }).then(async (reply) => {
      if (opening !== this.#opening) return;
      if (!reply) return conversation && this.reopen({});
      this.find(".chat").classList.remove("reading-evidence");
      this.remember(conversation);
      const waiting = this.find(".waiting");
      this.fill(reply.parts);
      this.showLast(reply.evidence);
      if (waiting) this.append(waiting);
      if (draft) this.box.value = draft;
      if (key) await this.refocus("pin", { key });
      else this.offerStarters();
      if (!phone.matches) this.box.focus();
    });
    this.#opening = opening;
  }

  async offerStarters() {
    if (!this.find(".starters") || this.find(".waiting")) return;
    this.fill((await this.latest("starters", "starters", { conversation: this.conversation }))?.parts ?? {});
  }

  /** @param {HTMLElement} turn */
  append(turn) {
    this.thread.append(turn);
    this.thread.scrollTop = this.thread.scrollHeight;
  }

  /** @param {string} text */
  async ask(text) {
    const question = text.trim();
    const longest = Number(this.find(".composer").dataset.longest);
    if (!question || this.find(".waiting")) return;
    if ([...question].length > longest) return notify(say("too_long", { count: longest }), true);
    const waiting = fromTemplate(this.find(".chat"));
    waiting.querySelector(".question").textContent = question;
    this.append(waiting);
    if (this.box.value === text) this.box.value = "";
    if (!phone.matches) this.box.focus();
    const opening = this.#opening;
    await opening;
    if (opening !== this.#opening) {
      this.box.value ||= question;
      return;
    }
    const showDraft = (/** @type {string} */ words) => waiting.querySelector(".reply").replaceChildren(words);
    const reply = await this.call("ask", { question, conversation: this.conversation }, this.streams && showDraft);
    if (opening !== this.#opening) return;
    if (!reply) {
      waiting.remove();
      this.box.value ||= question;
      return;
    }
    this.find(".welcome")?.remove();
    waiting.replaceWith(build(reply.turn));
    this.remember(reply.conversation);
    this.fill(reply.parts);
    this.showLast(reply.evidence);
  }

  /** @param {string} evidence */
  showLast(evidence) {
    this.overtake("evidence");
    this.evidence.show(evidence);
    const last = this.find(".turn:last-child");
    const { key, section } = this.evidence.pane?.dataset ?? {};
    this.light(last?.querySelector(`button[data-do="open"][data-key="${key}"][data-section="${section}"]`));
    this.thread.scrollTop = last ? last.offsetTop : 0;
  }

  /**
   * Marks the source whose evidence is shown, and its answer.
   * @param {HTMLElement} [source]
   */
  light(source) {
    this.thread.querySelector('[aria-current="true"]')?.removeAttribute("aria-current");
    this.thread.querySelector(".shown")?.classList.remove("shown");
    source?.setAttribute("aria-current", "true");
    source?.closest(".answer").classList.add("shown");
  }

  /** @type {Action} */
  async open(place, target) {
    const cited = this.thread.contains(target ?? null);
    if (cited && !target.matches("button") && (phone.matches || String(getSelection()))) return;
    const reply = await this.latest("evidence", "evidence", place);
    if (!reply) return;
    if (cited && phone.matches) this.go({ conversation: this.conversation, evidence: "1" });
    this.evidence.show(reply.evidence);
    this.light(cited ? (target.matches("button") ? target : target.querySelector("button")) : null);
  }

  /** @param {string} event */
  async refocus(event, fields = {}) {
    const opening = this.#opening;
    const reply = await this.call(event, { conversation: this.conversation, ...fields });
    if (!reply || opening !== this.#opening) return;
    this.closeDialog();
    this.remember(reply.conversation);
    if (this.find(".turn")) delete reply.parts.thread;
    this.fill(reply.parts);
    this.offerStarters();
    if (!phone.matches && !this.element.contains(document.activeElement)) this.box.focus();
  }

  /** @type {Action} */
  async rename(fields, form) {
    const reply = await this.busy(form, "rename_conversation", fields);
    if (!reply) return;
    this.closeDialog();
    this.fill(reply.parts);
  }

  /** @type {Action} */
  async delete(fields, button) {
    const reply = await this.call("delete_conversation", fields);
    if (!reply) return;
    button.closest("li")?.remove();
    notify(reply.notice);
    if (fields.conversation === this.conversation) this.reopen({});
  }

  /** @type {Action} */
  async vote({ turn, value }, button) {
    const reply = await this.call("vote", { turn, value: button.ariaPressed === "true" ? 0 : value });
    if (!reply) return;
    for (const thumb of button.parentElement.querySelectorAll('[data-do="vote"]')) {
      thumb.ariaPressed = String(Number(thumb.dataset.value) === reply.value);
    }
  }
}

/** @type {(element: HTMLElement, server: Server) => Promise<void>} */
export const start = (element, server) => new Chat(element, server).start();
