// Elements and messages. Text only ever enters the page as a text node or a property, never as markup.

const TOAST_MS = 5000;

export const $ = (id) => document.getElementById(id);

export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter(Boolean));
  return element;
}

export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const counted = (n, one, many = `${one}s`) => `${n.toLocaleString("en")} ${n === 1 ? one : many}`;
export const focusGrid = () => $("keys").focus({ preventScroll: true });

/** A passing message takes the place of the last one. A lasting one stays until it is clicked. */
export function toast(text, { lasting = false, bad = false } = {}) {
  for (const old of [...$("toasts").children]) {
    if (!old.classList.contains("lasting") || old.textContent === text) old.remove();
  }
  const element = make("div", { className: "toast", onclick: () => element.remove() }, text);
  element.classList.toggle("lasting", lasting);
  element.classList.toggle("bad", bad);
  $("toasts").append(element);
  if (!lasting) setTimeout(() => element.remove(), TOAST_MS + 30 * text.length);
}

export const warnOf = (warnings = []) => warnings.forEach((text) => toast(text, { lasting: true }));

export function complain(error) {
  if (error.name !== "AbortError") toast(capital(error.message), { bad: true });
}

/** Calls `enter` while the pointer or the focus is on the element, and `leave` after. */
export function whilePointed(element, enter, leave) {
  const point = (pointed) => () => {
    if (pointed === element.classList.contains("pointed")) return;
    element.classList.toggle("pointed", pointed);
    (pointed ? enter : leave)();
  };
  // Not pointerenter, which also comes when a new element appears under a pointer at rest.
  for (const type of ["pointermove", "focusin"]) element.addEventListener(type, point(true));
  for (const type of ["pointerleave", "focusout"]) element.addEventListener(type, point(false));
  return element;
}

/** Sets a field's value, but leaves the caret alone if it has that value already. */
export function setValue(field, value) {
  if (field.value !== String(value)) field.value = value;
}
