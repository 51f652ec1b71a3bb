// The row of tabs. As is usual, Tab reaches the chosen one, and the arrow keys the others.

import { element } from "./elements";
import { TABS, type Tab } from "./work";

const ORDER = Object.keys(TABS) as Tab[];

export function addTabs(choose: (tab: Tab) => void): void {
  for (const [index, tab] of ORDER.entries()) {
    const button = Object.assign(document.createElement("button"), { id: `tab-${tab}`, role: "tab" });
    button.textContent = TABS[tab];
    button.setAttribute("aria-controls", "panel");
    button.onclick = () => choose(tab);
    button.onkeydown = (event) => {
      const places: Record<string, number> = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: -1 };
      const place = places[event.key];
      const next = place === undefined ? undefined : ORDER.at(place % ORDER.length);
      if (!next) return;
      event.preventDefault();
      choose(next);
      element(`tab-${next}`).focus();
    };
    element("tabs").append(button);
  }
}

export function markTab(chosen: Tab): void {
  for (const tab of ORDER) {
    Object.assign(element(`tab-${tab}`), { ariaSelected: String(tab === chosen), tabIndex: tab === chosen ? 0 : -1 });
  }
  element("panel").setAttribute("aria-labelledby", `tab-${chosen}`);
}
