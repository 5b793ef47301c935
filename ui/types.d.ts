// Types for checking the scripts in static/.

/** What an event returns. Its fields are those of the dictionary that the Python handler returns. */
// biome-ignore lint/suspicious/noExplicitAny: the fields differ from event to event
type Reply = Record<string, any>;
/** Gradio's way to call a component's events. It resolves to nothing when the request fails. */
type Server = Record<string, (fields: object) => Promise<Reply | undefined>>;
/** An element's data attributes, or the fields of the route. */
type Fields = Record<string, string>;
type Action = (fields: Fields, target: HTMLElement) => unknown;

// Every selector in the scripts names an HTML element.
interface ParentNode {
  querySelector<K extends keyof HTMLElementTagNameMap>(selectors: K): HTMLElementTagNameMap[K];
  querySelector(selectors: string): HTMLElement;
  querySelectorAll<K extends keyof HTMLElementTagNameMap>(selectors: K): NodeListOf<HTMLElementTagNameMap[K]>;
  querySelectorAll(selectors: string): NodeListOf<HTMLElement>;
}
interface Element {
  closest(selectors: string): HTMLElement;
}
