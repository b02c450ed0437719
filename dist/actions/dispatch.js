require('../sweepgate.js').entries['actions/dispatch']();
