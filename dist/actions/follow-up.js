require('../sweepgate.js').entries['actions/follow-up']();
