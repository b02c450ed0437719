require('../sweepgate.js').entries['actions/ingest']();
