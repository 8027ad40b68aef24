// The data of each network, in the order in which a module takes it. Bundlers copy what is named in this way.

export const NETWORKS = {
  small: () => [new URL("./small.pack", import.meta.url)],
  full: () => [new URL("./full.pack", import.meta.url), new URL("./3x4.pack", import.meta.url), new URL("./crises.pack", import.meta.url)],
};
