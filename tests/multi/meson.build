loss_test = executable('multi_loss', 'loss.c', link_with: support, dependencies: [test_dependencies, strict_dep])
test('multi/loss', loss_test, suite: ['multi', 'own_driver'], env: test_environment, timeout: 600)
