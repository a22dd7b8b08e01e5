// The tasks on this phone, in IndexedDB. Answers wait here across upgrades: keep these names.
//   key     page + name
//   page    the address of its worker's task page for its campaign
//   state   todo, waiting (to be sent), fix (refused), sent, or lost (the server cannot take it)
//   fields  the form's [name, value] pairs, kept a while after sending in case of a restore
//   time    when it last changed; seconds: the time worked
const store = (() => {
  const memory = new Map(); // what the database would not take; null for a removed task
  const opened = new Promise((resolve) => {
    const request = indexedDB.open("tasks", 1);
    request.onupgradeneeded = () => request.result.createObjectStore("tasks", { keyPath: "key" });
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => resolve(null);
  }).catch(() => null);

  const using = async (mode, use) => {
    const transaction = (await opened).transaction("tasks", mode, { durability: "strict" });
    const request = use(transaction.objectStore("tasks"));
    return new Promise((resolve, reject) => {
      transaction.oncomplete = () => resolve(request.result);
      transaction.onabort = reject;
    });
  };

  return {
    // Whether everything would outlive this page.
    lasts: async () => Boolean(await opened) && ![...memory.values()].some(Boolean),

    async all() {
      const stored = await using("readonly", (tasks) => tasks.getAll()).catch(() => []);
      const tasks = [...stored.filter(({ key }) => !memory.has(key)), ...memory.values()];
      return tasks.filter(Boolean).sort((a, b) => parseInt(a.name) - parseInt(b.name));
    },

    // In one step, since other tabs write too. `change` returns the task, or nothing to remove it.
    async change(key, change) {
      let before = memory.get(key);
      const inMemory = () => memory.set(key, change(before) || null);
      if (memory.has(key)) return inMemory();
      await using("readwrite", (tasks) => {
        const request = tasks.get(key);
        request.onsuccess = () => {
          const after = change((before = request.result));
          if (!after) tasks.delete(key);
          else if (after !== before) tasks.put(after);
        };
        return request;
      }).catch(inMemory);
    },
  };
})();
