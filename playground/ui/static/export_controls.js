// The Share menu's link field.
import { createBox, createButton, createElement } from "../../viewer/static/dom.js";

export class ShareLinkField {
  /** @param {HTMLElement} parent */
  constructor(parent) {
    this.copiedLabel = "";
    this.field = createElement("input", { readonly: "", onfocus: () => this.field.select() });
    this.button = createButton("", () => this.copyLink());
    parent.append(createBox("export-controls", this.field, this.button));
  }

  /** @param {{address: string, field_label: string, copy_label: string, copied_label: string}} data */
  update(data) {
    this.field.value = data.address;
    this.field.setAttribute("aria-label", data.field_label);
    this.button.textContent = data.copy_label;
    this.copiedLabel = data.copied_label;
  }

  // navigator.clipboard is unavailable over plain HTTP, which a classroom network often uses.
  copyLink() {
    this.field.select();
    if (document.execCommand("copy")) this.button.textContent = this.copiedLabel;
  }
}
