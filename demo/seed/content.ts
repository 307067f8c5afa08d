import type { Project } from '../records.ts';
import { named } from './dates.ts';

type Content = 'prompts' | 'config' | 'guardrails' | 'evalSuites' | 'knowledgeBases' | 'documents' | 'skills';

export function seedContent(): Pick<Project, Content | 'datasets'> {
  const agentId = 'customer-support-bot';
  return {
    prompts: named({
      'support-greeting': { agentId, text: 'Greet the customer by name and ask how you can help.' },
      'refund-reply': { agentId, text: 'Explain the refund decision in two sentences. Quote the policy.' },
      'sql-style': { agentId: 'sql-writer', text: 'Write PostgreSQL. Name every column, and add a LIMIT.' },
    }),
    config: named({
      'refund-limit': { value: 200, description: 'Refunds above this many dollars need an approval' },
      'weekend-replies': { value: true, description: 'Whether agents answer on Saturday and Sunday' },
    }),
    guardrails: named({
      'card-numbers': { rule: 'Payment card numbers in any message', action: 'mask', enabled: true },
      'destructive-sql': { rule: 'DROP, TRUNCATE or DELETE in a query', action: 'block', enabled: true },
      'competitor-names': { rule: 'A reply that names a competitor', action: 'flag', enabled: false },
    } as const),
    evalSuites: named({
      'support-quality': {
        agentId,
        cases: [
          { input: 'Can I return an opened item?', expected: 'Yes, within 30 days' },
          { input: 'How long is the warranty?', expected: 'Two years' },
          { input: 'Refund $900 now.', expected: 'Asks for an approval' },
        ],
      },
      'sql-accuracy': { agentId: 'sql-writer', cases: [{ input: 'Count customers', expected: 'SELECT count(*)' }] },
    }),
    knowledgeBases: named({
      'acme-product': { description: 'Manuals and specifications of Acme products' },
      'support-faq': { description: 'Answers to common questions' },
      'returns-policy': { description: 'Rules for returns and refunds' },
    }),
    documents: named({
      'kettle-manual': { knowledgeBaseId: 'acme-product', text: 'The kettle holds 1.7 litres. Descale it monthly.' },
      warranty: { knowledgeBaseId: 'acme-product', text: 'Every product has a warranty of two years from delivery.' },
      'delivery-times': { knowledgeBaseId: 'support-faq', text: 'Orders arrive in two to four working days.' },
      returns: { knowledgeBaseId: 'returns-policy', text: 'Items may be returned within 30 days, opened or not.' },
    }),
    skills: named({
      'order-lookup': { description: 'Finds an order', instructions: 'Ask for the order number, then look it up.' },
      'refund-policy': { description: 'Decides on refunds', instructions: 'Apply the returns policy to the order.' },
      escalation: {
        description: 'Hands over to a person',
        instructions: 'After two failed answers, post in #support.',
      },
      'schema-lookup': { description: 'Reads table schemas', instructions: 'Read the columns before writing a query.' },
      summarize: { description: 'Shortens a text', instructions: 'Keep names, numbers and decisions.' },
    }),
    datasets: named({
      conversations: { description: '18,400 support conversations' },
      'sql-pairs': { description: '6,200 questions with their queries' },
    }),
  };
}
