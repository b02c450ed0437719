require('../sweepgate.js').entries['actions/comment-command']();
