require('../sweepgate.js').entries['actions/capacity']();
