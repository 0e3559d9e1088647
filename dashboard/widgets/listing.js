// A list of passages. Their text reaches the page only as text nodes.

const drawn = new WeakMap();

function element(tag, parent, properties) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

function write(parent, text, marked) {
  if (!marked.length) return parent.append(text);
  for (const part of text.split(/([\p{L}\p{N}]+)/u)) {
    const hit = marked.some((start) => part.toLowerCase().startsWith(start));
    if (hit) element("mark", parent, { textContent: part });
    else parent.append(part);
  }
}

function fill(list, data) {
  list.replaceChildren();
  for (const [id, text, head, tags, [line]] of data.items) {
    const item = element(id === null ? "div" : "button", element("li", list), { className: "item" });
    if (id !== null) item.dataset.id = id;
    item.style.borderLeftColor = line;
    const top = element("span", item, { className: "top" });
    if (head) element("span", top, { className: "head", textContent: head });
    for (const [textContent, [borderColor, backgroundColor]] of tags) {
      const tag = element("span", top, { className: "tag", textContent });
      Object.assign(tag.style, { borderColor, backgroundColor });
    }
    write(element("span", item, { className: "words", dir: "auto" }), text, data.marked);
  }
}

export default function ({ parentElement, data, setTriggerValue }) {
  const list = parentElement.querySelector("ul") ?? element("ul", parentElement);
  const content = JSON.stringify([data.items, data.marked]);
  if (drawn.get(list) !== content) fill(list, data);
  drawn.set(list, content);
  list.ariaLabel = data.name;
  list.style.maxHeight = data.height ? `${data.height}px` : "";
  list.onclick = ({ target }) => {
    const item = target.closest("button");
    if (item && document.getSelection().isCollapsed) setTriggerValue("picked", item.dataset.id);
  };
  for (const item of list.querySelectorAll("button")) {
    item.ariaCurrent = item.dataset.id === data.chosen ? "true" : null;
  }
  // Not scrollIntoView, which would move the whole page too.
  const chosen = list.querySelector("[aria-current]");
  const above = chosen && chosen.offsetTop - list.scrollTop;
  if (chosen && (above < 0 || above + chosen.offsetHeight > list.clientHeight)) {
    list.scrollTop = chosen.offsetTop - list.clientHeight / 3;
  }
}
