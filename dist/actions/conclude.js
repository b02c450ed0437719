require('../sweepgate.js').entries['actions/conclude']();
