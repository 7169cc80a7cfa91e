const { workspace } = require('vscode');
const { LanguageClient } = require('vscode-languageclient/node');

let client;

exports.activate = () => {
  const settings = workspace.getConfiguration('cudamem-lint');
  client = new LanguageClient(
    'cudamem-lint',
    { command: settings.get('path'), args: ['--lsp', ...settings.get('arguments')] },
    {
      documentSelector: ['cuda-cpp', 'cuda'].map((language) => ({ scheme: 'file', language })),
      synchronize: {
        fileEvents: workspace.createFileSystemWatcher(
          '**/{.cudamem-lint.yaml,compile_commands.json,*.cuh,*.h,*.hpp}',
        ),
      },
    },
  );
  return client.start();
};

exports.deactivate = () => client?.stop();
