const path = require('node:path');

const { INPUT_NAME: name, INPUT_PATH: file, STAND_IN_CLIENT: client } = process.env;

void import(client).then(({ default: artifacts }) => artifacts.uploadArtifact(name, [file], path.dirname(file)));
