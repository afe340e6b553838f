graphs = executable(
  'graphs',
  files('graph.c', 'graphs.c', 'machine.c', 'model.c'),
  link_with: support,
  dependencies: [test_dependencies, strict_dep],
)
test('property/graphs', graphs, suite: 'property', env: test_environment, timeout: 900)
foreach model : ['discrete', 'amd', 'm1']
  test(
    'property/graphs on ' + model,
    graphs,
    args: model + '+' + model,
    suite: ['property', 'own_driver'],
    env: test_environment,
    timeout: 900,
  )
endforeach
