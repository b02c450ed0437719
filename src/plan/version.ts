export const PLAN_VERSION = 1;
