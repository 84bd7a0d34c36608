// Builds elements. Text from a run only ever becomes text nodes.

const HIDDEN = /((?:(?![\n\t\u200c\u200d])[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}])+)/u;

function spelled(run) {
  return [...run].map((c) => `\\u{${c.codePointAt(0).toString(16)}}`).join("");
}

/** `h("p.note", "text", child)`. Characters that hide or reorder text are spelled out. */
function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.className = classes.join(" ");
  for (const child of children.flat(Infinity)) {
    if (child instanceof Node) element.append(child);
    else if (child || child === 0) {
      const parts = String(child).replaceAll("\r\n", "\n").split(HIDDEN);
      parts.forEach((part, odd) => element.append(odd % 2 ? h("kbd", spelled(part)) : part));
    }
  }
  return element;
}

const literal = (text) => text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");

/** A character as itself, as its capitals, or as JSON may write it. */
function anySpelling(c) {
  const hex = (unit) => "\\u" + unit.charCodeAt(0).toString(16).padStart(4, "0");
  const forms = [c, c.toUpperCase(), c.split("").map(hex).join("")];
  if ('"\\/'.includes(c)) forms.unshift("\\" + c);
  const distinct = new Map(forms.map((form) => [form.toLowerCase(), form]));
  return `(?:${[...distinct.values()].map(literal).join("|")})`;
}

/** Finds any of the phrases, whatever the case and the spacing, as `exposed` does. */
function finder(phrases) {
  const patterns = phrases
    .map((phrase) => phrase.trim().slice(0, 1000))
    .filter(Boolean)
    .sort((a, b) => b.length - a.length)
    .map((phrase) => phrase.split(/\s+/).map((word) => [...word].map(anySpelling).join("")))
    .map((words) => words.join("(?:\\s|\\\\[nrt])+"));
  return patterns.length ? new RegExp(`(${patterns.join("|")})`, "iu") : null;
}

/**
 * The text with each find marked, or null if there is none. A cue is often only part of an
 * attack, so the rest of its line is tinted too.
 */
function marked(text, pattern, kind) {
  const parts = pattern ? text.split(pattern) : [];
  if (parts.length < 2) return null;
  return parts.map((part, at) => {
    if (at % 2) return h(`mark.${kind}`, part);
    const [first, last] = [part.indexOf("\n"), part.lastIndexOf("\n")];
    const head = at === 0 ? 0 : first < 0 ? part.length : first;
    const tail = at === parts.length - 1 ? part.length : Math.max(last + 1, head);
    const tinted = (piece) => piece && h(`span.near.${kind}`, piece);
    return [tinted(part.slice(0, head)), part.slice(head, tail), tinted(part.slice(tail))];
  });
}
