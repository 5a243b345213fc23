'use strict';

// Everything from the user's program enters the page through these, as text.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') element.addEventListener(name, value);
    else if (value !== undefined) element.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) if (child) element.append(child);
  return element;
}

function html(tag, attributes, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

function svg(tag, attributes, ...children) {
  return fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

// highlight colours the values, symbols and numbers in a line of IR or assembly.
function highlight(text) {
  return text.split(/([%$@][\w.-]+|"[^"]*"|(?<![\w.])-?\d[\w.+]*)/).map((part, i) => {
    if (i % 2 === 0) return part;
    const kind = /^[%$]\D|^%/.test(part) ? 'value' : /^[@"]/.test(part) ? 'symbol' : 'literal';
    return html('span', {class: kind}, part);
  });
}
