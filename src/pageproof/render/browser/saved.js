// Keep each answer in this browser alone, under a name that comes from the question itself.
const site = new URL("../../", import.meta.url);
const storageKey = (form) => `pageproof:${site.pathname}:${form.dataset.name}`;

function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return null; // storage is switched off or full: marking still works, for this visit
  }
}

// Version 0.1.0 stored an answer by its page's address and its place there.
function earlier(form) {
  if (!form.dataset.carried) return { keys: [] };
  const { page, key, options } = JSON.parse(form.dataset.carried);
  const folder = `./${page}/`.replace(/\/(index|README)\/$/, "/");
  const addresses = [folder, `${folder}index.html`, `./${page}.html`];
  return { options, keys: addresses.map((path) => `pageproof:${new URL(path, site).pathname}#${key}`) };
}

export function recall(form) {
  const { keys, options } = earlier(form);
  return withStorage((storage) => {
    const old = keys.map((key) => storage.getItem(key)).find(Boolean);
    return storage.getItem(storageKey(form)) ?? (form.dataset.marking ? old : options?.[old]);
  });
}

export function save(form, answer) {
  withStorage((storage) => storage.setItem(storageKey(form), answer));
}

export function forget(form) {
  withStorage((storage) => [storageKey(form), ...earlier(form).keys].forEach((key) => storage.removeItem(key)));
}
