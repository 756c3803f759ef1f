import { setTimeout } from 'node:timers/promises';
import { readMission } from 'worklanes/node';

/** A mission outside any project has nothing for `watchProject` to watch, so it is read each second. */
export async function* watchLoneMission(directory: string) {
  for (;;) {
    yield await readMission(directory).map((mission) => ({
      project: { name: null, version: null, branch: null, missions: [mission], diagnostics: [] },
    }));
    await setTimeout(1000);
  }
}
