if (!window.AbortController) {
  if (one("[data-task]")) announceTask();
} else if (panel) {
  startTaskList();
  startPhone().then(startOffline);
} else if (one("[data-task]")) announceTask();
else sendFromAnyPage();
