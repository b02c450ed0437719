require('../sweepgate.js').entries['actions/stage-post']();
