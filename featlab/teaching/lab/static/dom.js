/** A new element with these properties and children. Strings among the children stay text. */
export function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

export async function addStyleSheet(name) {
  const link = element("link", { rel: "stylesheet", href: new URL(name, import.meta.url) });
  document.head.append(link);
  await new Promise((done) => (link.onload = link.onerror = done));
}
