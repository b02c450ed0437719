require('../sweepgate.js').entries['actions/refresh']();
