// The conversation: asking, reopening, the document chip and what can be done with an answer.
import { Component, address, build, debounced, notify, phone, route, say } from "./common.js";
import { Evidence } from "./evidence.js";

class Chat extends Component {
  conversation = null;
  #opening = {}; // changes whenever another conversation is opened, so that a late answer stays out of it

  async start() {
    const frame = await this.call("chat_frame");
    if (!frame) return;
    this.element.innerHTML = frame.html;
    this.streams = frame.streams;
    [this.thread, this.box] = [this.find(".thread"), this.find("textarea")];
    this.evidence = new Evidence(this, (place, target) => this.open(place, target));
    this.act({
      send: () => this.ask(this.box.value),
      say: (_, button) => this.ask(button.textContent),
      new: () => this.go({}),
      back: () => history.back(),
      pin: (fields) => this.refocus("pin", fields),
      clear: () => this.refocus("clear_focus"),
      choose: () => this.pop("choose_document"),
      conversations: () => this.pop("conversations", { conversation: this.conversation }),
      search: debounced(async (_, input) => {
        this.fill((await this.latest("search", "choose_document", { search: input.value }))?.parts ?? {});
      }),
      delete: (fields, button) => this.delete(fields, button),
      vote: (fields, button) => this.vote(fields, button),
      copy: ({ text }) => copy(text),
      candidates: (_, button) => {
        const list = button.closest(".answer").querySelector(".candidates");
        list.hidden = !list.hidden;
        button.ariaExpanded = !list.hidden;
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
      if (event.key !== "/" || event.target.matches("input, textarea, select") || !this.box.offsetParent) return;
      event.preventDefault();
      this.box.focus();
    });
    addEventListener("hashchange", () => this.follow());
    this.follow();
  }

  go(fields) {
    history.pushState(null, "", address({ view: "chat", ...fields }));
    dispatchEvent(new HashChangeEvent("hashchange"));
  }

  remember(conversation) {
    this.conversation = conversation;
    if (route().view === "chat") history.replaceState(null, "", address({ view: "chat", conversation }));
    dispatchEvent(new CustomEvent("doc2dial:conversation", { detail: conversation }));
  }

  async follow() {
    const { view, conversation = null, key, draft, evidence } = route();
    if (view !== "chat") return;
    this.find(".chat").classList.toggle("reading-evidence", Boolean(evidence));
    if (conversation && conversation === this.conversation) return this.evidence.reveal();
    const opening = (this.#opening = {});
    this.conversation = conversation;
    const reply = await this.call("reopen", { conversation });
    if (opening !== this.#opening) return;
    if (!reply) return conversation && (this.remember(null), this.follow());
    this.find(".chat").classList.remove("reading-evidence");
    this.remember(conversation);
    this.fill(reply.parts);
    this.showLast(reply.evidence);
    if (draft) this.box.value = draft;
    if (key) await this.refocus("pin", { key });
    if (!phone.matches) this.box.focus();
  }

  async ask(text) {
    const question = text.trim();
    const longest = Number(this.find(".composer").dataset.longest);
    if (!question || this.find(".waiting")) return;
    if ([...question].length > longest) return notify(say("too_long", { count: longest }), true);
    const waiting = this.find(".chat > template").content.firstElementChild.cloneNode(true);
    waiting.querySelector(".question").textContent = question;
    const welcome = this.find(".welcome");
    welcome?.remove();
    this.thread.append(waiting);
    this.thread.scrollTop = this.thread.scrollHeight;
    if (this.box.value === text) this.box.value = "";
    if (!phone.matches) this.box.focus();
    const opening = this.#opening;
    const draft = this.streams && ((words) => (waiting.querySelector(".reply").textContent = words));
    const reply = await this.call("ask", { question, conversation: this.conversation }, draft);
    if (opening !== this.#opening) return;
    if (!reply) {
      waiting.replaceWith(...(welcome ? [welcome] : []));
      this.box.value ||= question;
      return;
    }
    waiting.replaceWith(build(reply.turn));
    this.remember(reply.conversation);
    this.fill(reply.parts);
    this.showLast(reply.evidence);
  }

  showLast(evidence) {
    this.overtake("evidence");
    this.evidence.show(evidence);
    const last = this.find(".turn:last-child");
    this.light(this.evidence.pane && last.querySelector('button[data-do="open"]'));
    this.thread.scrollTop = last ? last.offsetTop : 0;
  }

  light(source) {
    this.thread.querySelector('[aria-current="true"]')?.removeAttribute("aria-current");
    this.thread.querySelector(".shown")?.classList.remove("shown");
    source?.setAttribute("aria-current", "true");
    source?.closest(".answer").classList.add("shown");
  }

  async open(place, target) {
    if (target?.matches(".answer") && (phone.matches || String(getSelection()))) return;
    const reply = await this.latest("evidence", "evidence", place);
    if (!reply) return;
    const cited = this.thread.contains(target ?? null);
    if (cited && phone.matches) this.go({ conversation: this.conversation, evidence: 1 });
    this.evidence.show(reply.evidence);
    this.light(cited ? (target.matches("button") ? target : target.closest("tr, .answer").querySelector("button")) : null);
  }

  async refocus(event, fields = {}) {
    const opening = this.#opening;
    const reply = await this.call(event, { conversation: this.conversation, ...fields });
    if (!reply || opening !== this.#opening) return;
    this.remember(reply.conversation);
    if (this.find(".turn")) delete reply.parts.thread;
    this.fill(reply.parts);
    if (!phone.matches && !this.element.contains(document.activeElement)) this.box.focus();
  }

  async pop(event, fields) {
    const reply = await this.call(event, fields);
    if (!reply || this.find("dialog")) return;
    this.dialog(reply.dialog);
    this.fill(reply.parts);
  }

  async delete(fields, button) {
    const reply = await this.call("delete_conversation", fields);
    if (!reply) return;
    button.closest("li")?.remove();
    notify(reply.notice);
    if (fields.conversation !== this.conversation) return;
    this.remember(null);
    this.follow();
  }

  async vote({ turn, value }, button) {
    const reply = await this.call("vote", { turn, value: button.ariaPressed === "true" ? 0 : value });
    if (!reply) return;
    for (const thumb of button.parentElement.querySelectorAll('[data-do="vote"]')) {
      thumb.ariaPressed = Number(thumb.dataset.value) === reply.value;
    }
  }
}

// navigator.clipboard exists only on loopback and over HTTPS, and a desk's server is often neither.
function copy(text) {
  const put = (event) => {
    event.clipboardData.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", put, { once: true });
  if (document.execCommand("copy")) notify(say("copied"));
}

export const start = (element, server) => new Chat(element, server).start();
