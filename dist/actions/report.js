require('../sweepgate.js').entries['actions/report']();
