require('../sweepgate.js').entries['actions/announce']();
