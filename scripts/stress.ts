// The process tests of `npm test` at their full size.
import { besideACuttingCli } from './stress/cutting-cli.js';
import { randomKills } from './stress/kills.js';
import { besideTheCli, claimRace, manyWrites, rejectRace, tickRace } from './stress/races.js';

console.log(await claimRace(8, 20));
console.log(await manyWrites(8, 25));
console.log(await besideTheCli(4, 40));
console.log(await besideACuttingCli(500, 0.2));
console.log(await rejectRace(6, 10));
console.log(await tickRace(20));
console.log(await randomKills(100));
