// Saves work in localStorage. Each record has a key of its own, so two tabs cannot overwrite each
// other's work. A record is an entry, which has a `learnerId`, or a rubric item.

const SETTING_PREFIX = `review:${assignment.id}:setting:`;
const RECORD_PREFIX = `review:${assignment.id}:record:`;

const localRecordByKey = new Map();
const settingByName = new Map();
let latestRevision = "r0";

// Return the result of `action`. If the browser denies storage or has no space, show a warning.
function accessStorage(action) {
  try {
    return action();
  } catch {
    getElement("storage-error").hidden = false;
    return null;
  }
}

// A tab keeps its own value of a setting, and a new tab starts from the last one that was written.
function readSetting(name) {
  const key = SETTING_PREFIX + name;
  const readStored = () => JSON.parse(sessionStorage.getItem(key) ?? localStorage.getItem(key));
  return settingByName.get(name) ?? accessStorage(readStored);
}

function writeSetting(name, value) {
  settingByName.set(name, value);
  accessStorage(() => {
    sessionStorage.setItem(SETTING_PREFIX + name, JSON.stringify(value));
    localStorage.setItem(SETTING_PREFIX + name, JSON.stringify(value));
  });
}

function getMarker() {
  return readSetting("marker") ?? "";
}

function isSameMarker(left, right) {
  return left.toLowerCase() === right.toLowerCase();
}

// Return a revision that sorts after all the known ones, even if another clock is ahead.
function createRevision() {
  latestRevision = `r${Math.max(Date.now(), Number(latestRevision.slice(1)) + 1)}`;
  return latestRevision;
}

function observeRevision(revision) {
  if (revision.startsWith("r") && revision > latestRevision) {
    latestRevision = revision;
  }
}

function saveRecord(record) {
  const identity = [record.column, record.learnerId ?? null, record.id ?? null, record.marker];
  const key = RECORD_PREFIX + JSON.stringify(identity);
  localRecordByKey.set(key, record);
  accessStorage(() => localStorage.setItem(key, JSON.stringify(record)));
}

// Read the stored records that have `keys`, and return them.
function loadRecords(keys = accessStorage(() => Object.keys(localStorage)) ?? []) {
  const records = [];
  for (const key of keys.filter(key => key?.startsWith(RECORD_PREFIX))) {
    const record = JSON.parse(localStorage.getItem(key));
    if (record) {
      localRecordByKey.set(key, record);
      records.push(record);
    }
  }
  return records;
}

function listUnexportedRecords() {
  return [...localRecordByKey.values()].filter(record => !record.isExported);
}
