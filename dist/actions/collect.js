require('../sweepgate.js').entries['actions/collect']();
