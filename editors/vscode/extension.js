const { workspace } = require('vscode');
const { LanguageClient } = require('vscode-languageclient/node');

let client;

exports.activate = () => {
  const settings = workspace.getConfiguration('cudamem-lint');
  client = new LanguageClient(
    'cudamem-lint',
    { command: settings.get('path'), args: ['--lsp', ...settings.get('arguments')] },
    { documentSelector: ['cuda-cpp', 'cuda', 'cpp', 'c'].map((language) => ({ scheme: 'file', language })) },
  );
  return client.start();
};

exports.deactivate = () => client?.stop();
