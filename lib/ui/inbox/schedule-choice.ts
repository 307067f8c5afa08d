// The plain ways to say when a question runs, and the cron line for each.
import { Failure } from '../../domain/failure.ts';

export const REPEATS = {
  daily: 'Every day',
  weekdays: 'Weekdays',
  weekly: 'Every week',
  hourly: 'Every hour',
  minutes: 'Every few minutes',
  cron: 'Cron',
};

export const DAYS = ['Sunday', 'Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday'];
/** Cron starts counting afresh each hour, so only these come evenly. */
export const MINUTE_STEPS = ['1', '2', '3', '4', '5', '6', '10', '12', '15', '20', '30'];

/** Each field keeps what was typed in it while another way is chosen. */
export interface ScheduleChoice {
  repeat: keyof typeof REPEATS;
  time: string;
  day: string;
  minute: string;
  step: string;
  cron: string;
}

export function cronOf({ repeat, time, day, minute, step, cron }: ScheduleChoice): string {
  if (repeat === 'cron') return cron.trim();
  if (repeat === 'minutes') return step === '1' ? '* * * * *' : `*/${step} * * * *`;
  if (repeat === 'hourly') {
    if (!/^[0-5]?\d$/.test(minute)) throw new Failure('bad_input', 'Give a minute from 0 to 59.');
    return `${Number(minute)} * * * *`;
  }
  if (!time) throw new Failure('bad_input', 'Give a time of day.');
  const [hours, minutes] = time.split(':').map(Number);
  return `${minutes} ${hours} * * ${{ daily: '*', weekdays: '1-5', weekly: day }[repeat]}`;
}

/** The plainest choice that gives exactly this line. */
export function choiceOf(cron: string): ScheduleChoice {
  const [minute = '', hour = '', , , day = ''] = cron.split(' ');
  const isMinute = /^[1-5]?\d$/.test(minute);
  const step = minute === '*' ? '1' : minute.slice('*/'.length);
  const fields = {
    time: isMinute && /^(1?\d|2[0-3])$/.test(hour) ? `${hour.padStart(2, '0')}:${minute.padStart(2, '0')}` : '08:00',
    day: /^[0-6]$/.test(day) ? day : '1',
    minute: isMinute ? minute : '0',
    step: MINUTE_STEPS.includes(step) ? step : '15',
    cron,
  };
  const choices = Object.keys(REPEATS).map((repeat) => ({ ...fields, repeat: repeat as ScheduleChoice['repeat'] }));
  return choices.find((choice) => cronOf(choice) === cron) ?? { ...fields, repeat: 'cron' };
}
