// The package in a browser.

import { browser } from "./browser.js";
import { engineOn } from "./engine.js";

export const Engine = engineOn(browser);
