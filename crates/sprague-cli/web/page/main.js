// Shows the view that the address names.

import { address, follow } from "./address.js";
import { byId } from "./dom.js";
import * as explore from "./explore/view.js";
import * as play from "./play/view.js";
import { startTheme } from "./theme.js";
import * as watch from "./watch/view.js";
import { capitalised } from "./wording.js";

const views = { play, explore, watch };

startTheme();
follow(() => {
  const { view, settings } = address();
  const current = Object.hasOwn(views, view) ? view : "play";
  document.title = `${capitalised(current)} · sprague`;
  for (const [name, { show, leave }] of Object.entries(views)) {
    const link = /** @type {HTMLAnchorElement} */ (
      document.querySelector(`nav [href^="#${name}"]`)
    );
    link.ariaCurrent = name === current ? "page" : null;
    byId(`${name}-view`).hidden = name !== current;
    if (name === current) {
      // The link leads back to where the reader left off.
      link.setAttribute("href", settings.size > 0 ? `#${name}?${settings}` : `#${name}`);
      show(settings);
    } else {
      leave();
    }
  }
});
