import { cleanAfterAction } from '../launch-action.ts';

void cleanAfterAction();
