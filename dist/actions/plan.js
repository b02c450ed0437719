require('../sweepgate.js').entries['actions/plan']();
