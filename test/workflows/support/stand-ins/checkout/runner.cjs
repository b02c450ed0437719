// A self-hosted runner keeps its workspace from job to job, but act makes a new one. So a job puts its files aside when
// it ends, and a later job starts with them.
const { mkdtempSync, readdirSync, renameSync } = require('node:fs');
const path = require('node:path');

const { GITHUB_JOB: job, GITHUB_WORKSPACE: workspace, INPUT_PATH: below, STAND_IN_WORKSPACES: kept } = process.env;

function moveFiles(from, to) {
  for (const name of readdirSync(from)) renameSync(path.join(from, name), path.join(to, name));
}

exports.isRunnersWorkspace = ['gate', 'stage', 'job'].includes(job) && below === '.';

exports.keepWorkspace = () => {
  const folder = mkdtempSync(path.join(kept, 'busy-'));
  moveFiles(workspace, folder);
  renameSync(folder, folder.replace('busy-', 'free-'));
};

exports.takeWorkspace = () => {
  for (const name of readdirSync(kept).filter((found) => found.startsWith('free-'))) {
    const taken = path.join(kept, `taken-${name}`);
    try {
      renameSync(path.join(kept, name), taken);
    } catch {
      // A job that runs at the same time was quicker.
      continue;
    }
    return moveFiles(taken, workspace);
  }
};
