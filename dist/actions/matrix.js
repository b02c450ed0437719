require('../sweepgate.js').entries['actions/matrix']();
