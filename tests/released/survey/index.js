// A survey tries one side of the binary under test, and lists what it finds as facts, one line of text each.
// The same surveys run on the release and on today's binary, so an addition passes and a removal fails.

import { surveyFlags, surveyJson, surveySettings } from "./commands.js";
import { surveyRedis } from "./redis.js";
import { surveyCourses, surveyMetrics, surveyRoutes } from "./routes.js";

export const SURVEYS = {
  "flags and variables": surveyFlags,
  settings: surveySettings,
  "JSON reports": surveyJson,
  routes: surveyRoutes,
  metrics: surveyMetrics,
  "course ids": surveyCourses,
  "Redis keys": surveyRedis,
};
